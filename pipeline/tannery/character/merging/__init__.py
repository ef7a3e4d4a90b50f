"""Makes a built character cheap to draw: one mesh, one atlas, few joints and compressed textures."""
