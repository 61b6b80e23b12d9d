"""`minitok doctor`. It needs only the standard library, since anything else may be missing."""

import sys

from minitok.support.messages import translate
from minitok.support.progress import printable


def doctor() -> None:
    """Check that this computer is ready for the course, and say what to do if not."""
    from minitok.workshop.classroom.doctor import FAULT, NOTE, examine

    statuses = set()
    for subject, finding in examine():
        statuses.add(finding.status)
        print(printable(f"{translate(finding.status):<6} {subject}: {finding.text}"), flush=True)
        if finding.remedy:
            print(printable(f"{'':<6} {finding.remedy}"))
    if FAULT in statuses:
        print("\n" + translate("Fix the faults above, and run this command again."))
        sys.exit(1)
    if NOTE in statuses:
        print("\n" + translate("You can start, but read the notes above."))
    else:
        print("\n" + translate("Everything is ready."))
