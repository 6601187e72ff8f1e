"""E-mail and dialogue: `I` is whoever writes or speaks, and `you` is whoever is addressed."""
