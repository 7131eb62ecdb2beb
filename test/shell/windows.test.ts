import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { translateCmd, translatePowerShell } from "../../src/shell/translators.ts";

const POWERSHELL = [
  ["Remove-Item -Recurse -Force $env:USERPROFILE\\Documents", 'rm -rf -- "$HOME"/Documents'],
  ["ri -r -fo 'C:\\My Files', ~\\é -ErrorAction SilentlyContinue", `rm -rf -- 'C:/My Files' "$HOME"'/é'`],
  ['rm -Path "$env:TEMP\\a\\*" -Confirm:$false', 'rm -f -- "${TMPDIR:-/tmp}"/a/*'],
  ["Remove-Item src -Recurse -WhatIf", ":"],
  ["Remove-Item src -Recurse -WhatIf:$false", "rm -rf -- src"],
  ["Remove-Item Env:\\DEBUG", ":"],
  ["$d=Join-Path $HOME 'a'; if (Test-Path $d) { del $d -Recurse }", 'Test-Path "$HOME"/a\nrm -rf -- "$HOME"/a'],
  ["foreach ($d in @('a', 'b')) { rd $d -Recurse }", "rm -rf -- a b"],
  ["Get-ChildItem src -Recurse -Filter *.ts |\n Remove-Item", "find src -mindepth 1 -name '*.ts' -delete"],
  [
    "gci | ? { $_.Extension -eq '.log' } | % { Remove-Item $_.FullName -Recurse }",
    "find . -mindepth 1 -maxdepth 1 -name '*.log' -exec rm -rf {} +",
  ],
  ["Set-Content -Value 'x' notes.md; 'y' | Out-File a -Append", ": > notes.md\necho y | : >> a"],
  ["'' > notes.md; git status 2>$null", ": > notes.md\ngit status"],
  ["Move-Item a b -Force; Copy-Item -Destination d c -Recurse", "mv -- a b\ncp -r -- c d"],
  ["if (-not (Test-Path a)) { Copy-Item b a; Copy-Item b c }", "cp -n -- b a\ncp -- b c"],
  ["if (!(Test-Path -Path a)) { Set-Content a x } else { Set-Content a y }", ":\n: > a"],
  ["(Get-Content a) -replace 'x', 'y' | Set-Content a", "cat -- a\n:"],
  ["robocopy empty src /MIR", "rsync -a --delete empty/ src/"],
  ["Set-Location ..; type .env", "cd -- ..\ncat -- .env"],
  ["iex 'git reset --hard'", "git reset --hard"],
  [
    "& 'C:\\bin\\git.exe' clean -fdx && Format-Volume -DriveLetter D",
    "C:/bin/git.exe clean -fdx\nFormat-Volume -DriveLetter D",
  ],
  ["[IO.Directory]::Delete('src', $true)", "rm -rf -- src"],
  ["'DROP TABLE a' | psql", "echo 'DROP TABLE a' | psql"],
  ["Write-Output 'it''s; rm -r a' # rm -r b\n<# rm -r c #> $t = @'\nrm -r d\n'@", ""],
];

const CMD = [
  ["rmdir /s /q dist", "rm -rf -- dist"],
  ['@RD/S/Q "%USERPROFILE%\\My Files"', `rm -rf -- "$HOME"'/My Files'`],
  ["del /f /q src\\*.*", "rm -f -- src/*"],
  ["del /s *.log", "find . -mindepth 1 -name '*.log' -type f -delete"],
  ["set D=src&& if exist %d% (rd /s %d%) else echo no", "rm -rf -- src\necho no"],
  ["cd /d C:\\ & format D: /q", "cd -- C:/\nformat D: /q"],
  ["for /d %i in (a b) do rd /s /q %i", "rm -rf -- a; rm -rf -- b"],
  ["type nul > notes.md", ": > notes.md"],
  ["git status 2>nul | findstr a", "git status | findstr a"],
  ["rem del a & del b\r\necho del c ^& del d", "echo del c '&' del d"],
];

const FRAGMENTS = [
  ..."(){}'\"`\\/#$%^@<>,.;=&|\n ",
  ..."rm gci iex foreach if for in do set $a %a% -r -Path /s ? @' <# [IO.File]::Delete".split(" "),
];

describe.each([
  ["PowerShell", translatePowerShell, POWERSHELL],
  ["cmd", translateCmd, CMD],
])("%s", (_, translate, cases) => {
  it.each(cases)("reads %j", (text, shell) => {
    expect(translate(text)).toBe(shell);
  });

  it("gives shell text for any input, however broken", () => {
    const source = fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 60, size: "max" });
    fc.assert(
      fc.property(source, fc.constantFrom("", " "), (pieces, gap) => {
        expect(translate(pieces.join(gap))).not.toContain("undefined");
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  it.each(["(", '"$(', "a,", '$a="$a$a.";', "set a=%a%%a%.&", "$a='iex $a;iex $a';iex $a;"])(
    "survives endless %j",
    (piece) => {
      expect(translate(piece.repeat(20_000))).toBeTypeOf("string");
    },
  );
});
