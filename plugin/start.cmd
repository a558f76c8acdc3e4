@echo off
rem What Claude Code starts in place of `start` on Windows. It finds a Python for bootstrap.py.
setlocal
set "here=%~dp0"
set "data=%CLAUDE_PLUGIN_DATA:/=\%"
set "is_recent=import sys; sys.exit(sys.version_info[:2] != max(sys.version_info[:2], (3, 11)))"
set "PATH=%PATH%;%USERPROFILE%\.local\bin"
rem A project's own python.exe, .python-version and uv.toml have no say.
cd /d "%SystemRoot%"

:find
set "current="
if exist "%data%\current" set /p current=<"%data%\current"
set "python=%data%\%current%\Scripts\python.exe"
"%python%" -I -S -c "%is_recent%" <nul >nul 2>nul
if "%errorlevel%"=="0" goto serve
rem `call`, because a version manager's python is a batch file, which would otherwise never return.
call python -I -S -c "%is_recent%" <nul >nul 2>nul
if "%errorlevel%"=="0" goto serve_from_path
py -3 -I -S -c "%is_recent%" <nul >nul 2>nul
if "%errorlevel%"=="0" goto serve_with_py
uv python find --system --no-project ">=3.11" <nul >nul 2>nul
if "%errorlevel%"=="0" goto serve_with_uv

rem It ends with 75 after each prompt, so that the search is made again.
"%SystemRoot%\System32\WindowsPowerShell\v1.0\powershell.exe" -NoProfile -NonInteractive -InputFormat None -ExecutionPolicy Bypass -File "%here%without_python.ps1"
if "%errorlevel%"=="75" goto find
exit /b

:serve
"%python%" -I -S -Xutf8 "%here%bootstrap.py" serve
exit /b

:serve_from_path
python -I -S -Xutf8 "%here%bootstrap.py" serve
exit /b

:serve_with_py
py -3 -I -S -Xutf8 "%here%bootstrap.py" serve
exit /b

:serve_with_uv
uv run --quiet --no-project --python ">=3.11" python -I -S -Xutf8 "%here%bootstrap.py" serve
exit /b
