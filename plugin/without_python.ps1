# Answers the host on Windows while there is no Python, as `start` does elsewhere.
# It ends with 75 after a hook's call, and start.cmd then looks for Python again.

$data = $env:CLAUDE_PLUGIN_DATA
$failure = Join-Path $data 'failure.json'
$uv = Get-Command uv -CommandType Application -ErrorAction SilentlyContinue | Select-Object -First 1
$null = [IO.Directory]::CreateDirectory($data)

function Send-Reply($id, $kind, $content) {
    [Console]::Out.WriteLine((ConvertTo-Json -Compress -Depth 6 @{ jsonrpc = '2.0'; id = $id; $kind = $content }))
    [Console]::Out.Flush()
}

# uv fetches a Python as the user's settings allow, and the build follows.
# Returns whether an earlier attempt has ended, which it can only have done in vain.
function Start-Fetch {
    $record = Join-Path $data 'fetcher'
    $wasTried = [IO.File]::Exists($record)
    if ($wasTried) {
        $fetcher = Get-Process -Id ([IO.File]::ReadAllText($record)) -ErrorAction SilentlyContinue
        if ($fetcher.ProcessName -eq 'uv') { return $false }
    }
    $bootstrap = Join-Path $PSScriptRoot 'bootstrap.py'
    $arguments = "run --no-project --python `">=3.11`" python -I -S -Xutf8 `"$bootstrap`" detach"
    $started = Start-Process $uv.Source $arguments -WindowStyle Hidden -PassThru
    [IO.File]::WriteAllText($record, $started.Id)
    return $wasTried
}

# A notice that has not been shown yet, or that /sm asks for.
function Get-Notice($prompt) {
    if (-not $uv) {
        $code = 'python'
        $problem = 'needs Python 3.11 or later, or uv, and found neither'
        $remedy = 'Install one of them.'
    } elseif ((Start-Fetch) -or [IO.File]::Exists((Join-Path $data 'said-download'))) {
        $code = 'download'
        $problem = 'needs Python 3.11 or later, and uv could not fetch one'
        $remedy = 'Install it, or go online.'
    } else {
        $code = 'pending'
        $problem = 'is installing its dependencies in the background'
        $remedy = 'It will start routing by itself.'
    }
    if ($code -ne 'pending') {
        [IO.File]::WriteAllText($failure, (ConvertTo-Json @{ code = $code; problem = $problem; remedy = $remedy }))
    }
    $said = Join-Path $data "said-$code"
    if ([IO.File]::Exists($said) -and $prompt -notmatch '^/(skill-matcher:)?(sm|skill)(\s|$)') { return '' }
    [IO.File]::WriteAllText($said, '')
    return ConvertTo-Json -Compress @{ systemMessage = "skill-matcher $problem. $remedy" }
}

# Latin-1 takes any bytes, and the fields that matter here are ASCII.
$requests = New-Object IO.StreamReader([Console]::OpenStandardInput(), [Text.Encoding]::GetEncoding(28591))
while ($null -ne ($line = $requests.ReadLine())) {
    try { $request = ConvertFrom-Json $line } catch { continue }
    if ($null -eq $request.id -or -not $request.method) { continue }
    switch ($request.method) {
        'initialize' {
            Send-Reply $request.id 'result' @{
                protocolVersion = $request.params.protocolVersion
                capabilities = @{ tools = @{} }
                serverInfo = @{ name = 'skill-matcher'; version = '0' }
            }
        }
        'ping' { Send-Reply $request.id 'result' @{} }
        'tools/list' { Send-Reply $request.id 'result' @{ tools = @() } }
        'tools/call' {
            $fields = $request.params.arguments
            $text = ''
            if ($fields.hook_event_name -eq 'UserPromptSubmit') {
                try { $text = Get-Notice $fields.prompt } catch { $text = '' }
            }
            Send-Reply $request.id 'result' @{ content = @(@{ type = 'text'; text = "$text" }) }
            exit 75
        }
        default { Send-Reply $request.id 'error' @{ code = -32601; message = 'no such method' } }
    }
}
