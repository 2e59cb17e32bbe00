"""Someone at the explorer, who notices console errors and requests that leave the server."""

import re
from contextlib import contextmanager
from urllib.parse import urlencode

LAPTOP, PHONE = {"width": 1366, "height": 768}, {"width": 360, "height": 740}
PATIENCE_MS = 30_000
DRAWN = "main:not(:has([aria-busy])) > :not(noscript)"


class Visitor:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self._seen, self._expected = [], []

    @contextmanager
    def watching(self):
        listeners = {
            "console": lambda message: message.type == "error" and self._seen.append(message.text),
            "pageerror": lambda error: self._seen.append(str(error)),
            "request": lambda request: self._check_destination(request),
        }
        for event, listener in listeners.items():
            self.page.on(event, listener)
        yield
        for event, listener in listeners.items():
            self.page.remove_listener(event, listener)

    def arrive(self):
        """Starts without a key, on a page that asks the server for nothing."""
        self.open("start")
        self.page.evaluate("sessionStorage.clear()")

    def _check_destination(self, request):
        if not request.url.startswith(f"{self.url}/"):
            self._seen.append(f"A request left the server: {request.url}")

    def expect_fault(self, pattern):
        """Chromium itself logs each failed request as a console error."""
        self._expected.append(pattern)

    def faults(self):
        return [text for text in self._seen if not any(re.search(pattern, text) for pattern in self._expected)]

    def address(self, view, **params):
        return f"{self.url}/#/{view}{'?' if params else ''}{urlencode(params)}"

    def open(self, view, **params):
        """Goes to a view, and waits until all of it is drawn."""
        self.page.goto(self.address(view, **params))
        self.settle()

    def settle(self):
        self.page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")  # for hashchange
        self.page.wait_for_function(f"() => document.querySelector('{DRAWN}') !== null", polling=20)

    def card(self, title):
        return self.page.get_by_role("region", name=title, exact=True)

    def search(self, box, text, match):
        self.page.get_by_role("combobox", name=box).fill(text)
        self.page.get_by_role("option", name=match).first.click()
        self.settle()

    def amend(self, operation_text, change):
        """Lets `change(data)` edit the server's answers, for what only a slow build would give."""

        def answer(route):
            if operation_text not in route.request.post_data:
                return route.continue_()
            body = route.fetch().json()
            change(body["data"])
            return route.fulfill(json=body)

        self.page.route("**/graphql", answer)

    def tab_to(self, target, most=80):
        element = target.element_handle()
        for _ in range(most):
            self.page.keyboard.press("Tab")
            if element.evaluate("(element) => element === document.activeElement"):
                return
        raise AssertionError(f"{most} presses of Tab did not reach {target}")

    def overflow(self):
        """How many pixels the page can scroll sideways."""
        return self.page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth")
