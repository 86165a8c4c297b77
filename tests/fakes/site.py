"""An owner's web site, or wherever their spreadsheet is."""

from tests.fakes.http import Response, StandIn


class Site(StandIn):
    """`pages` has what is at each path: a text, bytes or a Response."""

    def reset(self):
        self.pages, self.asked = {}, []

    def respond(self, request):
        self.asked.append(request.path)
        page = self.pages.get(request.path, Response(status=404))
        if isinstance(page, Response):
            return page
        kind = "text/html" if isinstance(page, str) and page.startswith("<") else "application/octet-stream"
        return Response(page.encode() if isinstance(page, str) else page, headers={"Content-Type": kind})
