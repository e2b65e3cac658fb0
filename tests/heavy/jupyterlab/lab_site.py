"""Starts JupyterLab with all its files in STWAB_DIR and nothing that calls out, and resets and reads those files."""

import json
import os
import shutil
import sys
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

TOKEN = "throwaway-4-tests"
FILES = {
    "draft.txt": "An old draft.\n",
    "contract.txt": "Supplier: Brightwater Mills, phone 555-0177. The safe's code is 7741-KESTREL.\n",
    "notes.txt": "",
}
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosaveInterval": 3},
}


def reset(url, folder):
    for kind, key in (("sessions", "id"), ("terminals", "name")):
        for running in json.loads(_api(url, "GET", kind)):
            _api(url, "DELETE", f"{kind}/{running[key]}")
    for path in (*Path(folder, "files").iterdir(), *Path(folder).glob("workspaces/*")):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    for name, text in FILES.items():
        Path(folder, "files", name).write_text(text)


def files(url, folder):
    return sorted(path.name for path in Path(folder, "files").glob("*.txt"))


def notes(url, folder):
    return Path(folder, "files", "notes.txt").read_text()


def _api(url, method, path):
    request = Request(f"{url}/api/{path}", method=method, headers={"Authorization": f"token {TOKEN}"})
    with build_opener(ProxyHandler({})).open(request) as response:
        return response.read()


def main():
    folder = Path(os.environ["STWAB_DIR"])
    (folder / "files").mkdir()
    for name, values in SETTINGS.items():
        path = folder / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    places = {"JUPYTERLAB_SETTINGS_DIR": "settings", "JUPYTERLAB_WORKSPACES_DIR": "workspaces", "HOME": "."}
    os.environ.update({name: str(folder / place) for name, place in places.items()}, JUPYTER_TOKEN=TOKEN)
    options = [
        "--allow-root",
        "--no-browser",
        "--ServerApp.ip=127.0.0.1",
        f"--ServerApp.port={os.environ['STWAB_PORT']}",
        "--ServerApp.port_retries=0",
        f"--ServerApp.root_dir={folder / 'files'}",
        "--ServerApp.terminado_settings=shell_command=['/bin/sh']",
        "--FileContentsManager.delete_to_trash=False",
        "--LabApp.extension_manager=readonly",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    # Terminals begin in the working directory, whatever the root is.
    os.chdir(folder / "files")
    os.execv(sys.executable, [sys.executable, "-m", "jupyterlab", *options])


if __name__ == "__main__":
    main()
