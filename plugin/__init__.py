"""Claude Code's plugin: builds an environment for the router, then becomes its server.

Everything here runs before that environment exists, so it imports nothing that needs a dependency.
"""
