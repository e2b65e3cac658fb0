"""What a request for permission proposes, and which operations a yes to it covers."""
