"""Notices what no page may do: log an error, break its content policy, or ask another host for anything."""

REPORT_VIOLATIONS = """
addEventListener("securitypolicyviolation", (event) => console.error(`Blocked: ${event.violatedDirective}`))
"""


class Watch:
    def __init__(self, url):
        self.url, self.problems, self.excused = url, [], []

    def follow(self, context):
        context.add_init_script(REPORT_VIOLATIONS)
        context.on("console", lambda message: message.type == "error" and self.note(message.text))
        context.on("weberror", lambda error: self.note(str(error.error)))
        context.on("request", self.check_host)

    def excuse(self, *fragments):
        """For the errors that a test brings about on purpose."""
        self.excused += fragments

    def note(self, problem):
        if not any(fragment in problem for fragment in self.excused):
            self.problems.append(problem)

    def check_host(self, request):
        if not request.url.startswith((f"{self.url}/", "data:")):
            self.problems.append(f"A request to {request.url}")
