"""What people do together in a room: look, point, play, pin notes, edit DNAs and approve of them."""
