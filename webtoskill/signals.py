"""Scrapy signals by which the middlewares say what they did. They need no listener, so each works on any request."""

request_retried = object()  # request, cause (a Reason, an HTTP status or an exception)
address_refused = object()  # place (the host, with its port if that is unusual)
streak_reached = object()  # request, reason (a StopReason), count
robots_txt_unreachable = object()  # origin, has_copy
