@echo off
rem The `sm` of the plugin's environment.
setlocal
set "plugins=%USERPROFILE%\.claude\plugins"
if defined CLAUDE_CONFIG_DIR set "plugins=%CLAUDE_CONFIG_DIR%\plugins"
if defined CLAUDE_CODE_PLUGIN_CACHE_DIR set "plugins=%CLAUDE_CODE_PLUGIN_CACHE_DIR%"
set "data=%plugins%\data\skill-matcher-skill-matcher"
if not exist "%data%\current" goto unbuilt
set /p current=<"%data%\current"
"%data%\%current%\Scripts\python.exe" -I -Xutf8 -m router %*
exit /b %errorlevel%

:unbuilt
echo Error: the skill-matcher plugin has not built its environment yet. In Claude Code, /sm says why. 1>&2
exit /b 1
