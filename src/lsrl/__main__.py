from lsrl.cli.main import launch

raise SystemExit(launch())
