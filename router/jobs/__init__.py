"""The job model: which jobs a message asks for, and which jobs a skill does."""
