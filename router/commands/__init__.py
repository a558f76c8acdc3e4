"""One module per `sm` command."""
