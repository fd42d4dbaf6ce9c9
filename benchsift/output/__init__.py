"""What leaves benchsift as a file."""
