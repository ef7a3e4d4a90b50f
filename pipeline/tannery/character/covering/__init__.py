"""Which skin the worn garments cover: what can go, and what has to be tucked in."""
