"""`fitmark health`: a health check for the services that have no port to ask."""

from argparse import ArgumentParser, Namespace

from courseapp.commands.existing_site import require_site


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("service", choices=("worker", "scheduler"), help="which to check")


def run(options: Namespace) -> int:
    require_site("to check")
    from courseapp.operations.status import own_workers_trouble, sweep_trouble

    problem = own_workers_trouble() if options.service == "worker" else sweep_trouble()
    print(problem or "ok")
    return int(bool(problem))
