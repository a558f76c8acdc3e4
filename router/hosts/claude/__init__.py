"""Claude Code: its folders, settings, transcript and replies."""
