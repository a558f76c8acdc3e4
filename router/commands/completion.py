"""`sm completion`."""

import click
from click.shell_completion import get_completion_class


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands, options and skill names.

    Example: eval "$(sm completion bash)"
    """
    if script := get_completion_class(shell):
        click.echo(script(context.find_root().command, {}, "sm", "_SM_COMPLETE").source())
