"""`sm serve`."""

import click

from router.hook import server
from router.hosts import AGENTS


@click.command()
@click.option("--host", type=click.Choice(AGENTS), default="claude", help="The agent that starts it [claude].")
@click.option("--discover", is_flag=True, help="Offer skills from the registry when none installed fits.")
def serve(host: str, discover: bool) -> None:
    """Answer hook events as an MCP server on standard input and output. The plugin runs this.

    Example: sm serve
    """
    server.serve(host, discover)
