"""`intentrec test` and `intentrec review`: how well a user's own bot does, and what to fix."""
