"""Games that people played: reading their files, and comparing policies on their turns."""
