"""What keeps the plugin from routing."""

from router.doctor.finding import Finding
from router.setup.plugin import Plugin, read_build


def plugin_faults(plugin: Plugin, has_hook: bool) -> list[Finding]:
    """Having the hook of `sm init` too is harmless: a message is answered once, by whichever of them works."""
    build = read_build(plugin)
    if build.problem:
        is_stopped = not build.is_usable and not has_hook
        return [Finding("hook", plugin.data, f"the plugin {build.problem}", build.remedy, is_stopped)]
    if not build.is_usable:
        remedy = "It does so in the background once Claude Code has started, and then routes by itself."
        return [Finding("hook", plugin.data, "the plugin has not built its environment yet", remedy)]
    return []
