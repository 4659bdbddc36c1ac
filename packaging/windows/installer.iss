; For Inno Setup 6. packaging/build.py gives Version and the output's name.
#define Name "Classifier Workbench"

[Setup]
AppName={#Name}
AppVersion={#Version}
DefaultDirName={autopf}\{#Name}
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
SetupIconFile=..\..\build\workbench.ico
UninstallDisplayIcon={app}\{#Name}.exe

[InstallDelete]
; An earlier version's libraries, which were once kept in _internal.
Type: filesandordirs; Name: "{app}\lib"
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "..\..\dist\classifier-workbench\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\{#Name}"; Filename: "{app}\{#Name}.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.cwb"; ValueType: string; ValueData: "ClassifierWorkbench.Project"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\ClassifierWorkbench.Project"; ValueType: string; ValueData: "{#Name} project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\ClassifierWorkbench.Project\shell\open\command"; ValueType: string; ValueData: """{app}\{#Name}.exe"" ""%1"""

[Run]
Filename: "{app}\{#Name}.exe"; Description: "Open {#Name}"; Flags: postinstall nowait skipifsilent
