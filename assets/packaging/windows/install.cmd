@echo off
rem Adds Classifier Lab to this user's Start menu, and makes it open .clab files. Needs no admin rights.
rem The programs stay in this folder: run this again if it moves. "install.cmd --remove" undoes it.
setlocal
set "PROGRAM=%~dp0classifier-gui.exe"
set "SHORTCUT=%APPDATA%\Microsoft\Windows\Start Menu\Programs\Classifier Lab.lnk"
set "SUFFIX=HKCU\Software\Classes\.clab"
set "KIND=HKCU\Software\Classes\ClassifierLab.Project"
if "%~1"=="--remove" goto remove

reg add "%SUFFIX%" /ve /d "ClassifierLab.Project" /f >nul || exit /b 1
reg add "%KIND%" /ve /d "Classifier Lab project" /f >nul || exit /b 1
powershell -NoProfile -Command "$ErrorActionPreference = 'Stop'; $key = $env:KIND.Replace('HKCU', 'HKCU:'); $quote = [string][char]34; New-Item -Force ($key + '\DefaultIcon') -Value ($env:PROGRAM + ',0'); New-Item -Force ($key + '\shell\open\command') -Value ($quote + $env:PROGRAM + $quote + ' ' + $quote + '%%1' + $quote); $link = (New-Object -ComObject WScript.Shell).CreateShortcut($env:SHORTCUT); $link.TargetPath = $env:PROGRAM; $link.Save()" >nul || exit /b 1
echo Classifier Lab is in your Start menu.
exit /b 0

:remove
reg delete "%SUFFIX%" /f >nul 2>&1
reg delete "%KIND%" /f >nul 2>&1
del "%SHORTCUT%" 2>nul
echo Classifier Lab is out of your Start menu. Delete this folder to free its space.
exit /b 0
