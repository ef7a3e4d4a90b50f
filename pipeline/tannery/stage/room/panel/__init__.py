"""What the Stage shows of a room: people, cameras, notes, files and traffic."""
