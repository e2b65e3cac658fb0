"""What is done to stored runs."""
