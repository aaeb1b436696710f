; Installs for one account, so it needs no administrator. pack.sh defines VERSION, FILES, REMOVALS, ICON and OUTPUT.
Target amd64-unicode
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma
Name Kindred
OutFile "${OUTPUT}"
InstallDir "$LOCALAPPDATA\Programs\Kindred"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Kindred"

!include LogicLib.nsh
!include MUI2.nsh
!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEPAGE_TEXT "This installs Kindred ${VERSION} for your account, and adds it to the Start menu.$\n$\n\
  It needs no administrator, and leaves your studies and data as they are."
!define MUI_FINISHPAGE_RUN "$INSTDIR\Kindred.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be opened for writing. A session must not lose its pictures halfway.
!macro RequireClosed
  ${If} ${FileExists} "$INSTDIR\bin\kindred.exe"
    ClearErrors
    FileOpen $0 "$INSTDIR\bin\kindred.exe" a
    ${If} ${Errors}
      MessageBox MB_ICONSTOP "Kindred is running. Close it, and try again." /SD IDOK
      Abort
    ${EndIf}
    FileClose $0
  ${EndIf}
!macroend

Section
  !insertmacro RequireClosed
  SetOutPath "$INSTDIR"
  File /r "${FILES}/*"
  WriteUninstaller "$INSTDIR\Uninstall.exe"
  SetOutPath "$PROFILE"  ; where the shortcuts start
  CreateShortcut "$SMPROGRAMS\Kindred.lnk" "$INSTDIR\Kindred.exe"
  CreateShortcut "$SMPROGRAMS\Kindred manual.lnk" "$INSTDIR\share\kindred\README.html"
  WriteRegStr HKCU "${LISTING}" DisplayName Kindred
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "$INSTDIR\Kindred.exe"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\Uninstall.exe"'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RequireClosed
  ; Each file is named, so that a study or data that somebody has saved here stay.
  Delete "$INSTDIR\Uninstall.exe"
  !include "${REMOVALS}"
  Delete "$SMPROGRAMS\Kindred.lnk"
  Delete "$SMPROGRAMS\Kindred manual.lnk"
  DeleteRegKey HKCU "${LISTING}"
SectionEnd
