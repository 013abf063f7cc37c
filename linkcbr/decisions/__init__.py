"""What authors accepted and rejected, and what that says of today's proposals."""
