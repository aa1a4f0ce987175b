"""What the end-to-end tests share: running the compiler, and calling what it made."""
