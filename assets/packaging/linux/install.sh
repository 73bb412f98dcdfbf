#!/bin/sh
# Adds Classifier Lab to this user's menu and PATH, and makes it open .clab files. Needs no admin rights.
# The programs stay in this folder: run this again if it moves. `install.sh --remove` undoes it.
set -eu

here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
bin=$HOME/.local/bin
entry=$data/applications/classifier-lab.desktop
type=$data/mime/packages/classifier-lab.xml
icon=$data/icons/hicolor/scalable/apps/classifier-lab.svg

add() {
    mkdir -p "$bin" "${entry%/*}" "${type%/*}" "${icon%/*}"
    ln -sf "$here/classifier-gui" "$here/classifier-cli" "$bin/"
    cp "$here/_internal/assets/icons/app.svg" "$icon"
    # A desktop entry escapes these signs once as a quoted argument, and its backslashes again as a string.
    # shellcheck disable=SC2016
    program=$(printf '%s' "$here/classifier-gui" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    cat >"$entry" <<END
[Desktop Entry]
Type=Application
Name=Classifier Lab
Comment=Statistical classification
Exec="$program" %f
Icon=classifier-lab
Categories=Science;Math;
MimeType=application/x-classifier-lab;
StartupWMClass=Classifier Lab
END
    cat >"$type" <<END
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-classifier-lab">
    <comment>Classifier Lab project</comment>
    <icon name="classifier-lab"/>
    <glob pattern="*.clab"/>
  </mime-type>
</mime-info>
END
    mkdir -p "${XDG_CONFIG_HOME:-$HOME/.config}"
    xdg-mime default classifier-lab.desktop application/x-classifier-lab 2>/dev/null || true
    echo "Classifier Lab is in your menu, and its two commands are in $bin."
}

remove() {
    rm -f "$entry" "$type" "$icon"
    for name in classifier-gui classifier-cli; do
        if [ "$(readlink "$bin/$name")" = "$here/$name" ]; then rm "$bin/$name"; fi
    done
    echo "Classifier Lab is out of your menu. Delete $here to free its space."
}

case ${1:-} in
    "") add ;;
    --remove) remove ;;
    *) echo "Usage: install.sh [--remove]" >&2; exit 2 ;;
esac

# A machine with no desktop has none of these tools, and nothing to tell.
update-mime-database "$data/mime" 2>/dev/null || true
update-desktop-database "$data/applications" 2>/dev/null || true
