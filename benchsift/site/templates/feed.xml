<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<generator>benchsift site</generator>
<title>{{ publisher.title }}</title>
<id>{{ addresses.urn(publisher.url or publisher.title) }}</id>
<link href="{{ publisher.url }}{{ addresses.INDEX }}"/>
<link rel="self" href="{{ publisher.url }}{{ addresses.FEED }}"/>
<author><name>{{ publisher.title }}</name></author>
<updated>{{ reports[0].appeared.isoformat(timespec="seconds") if reports else "1970-01-01T00:00:00" }}Z</updated>
{% for report in reports %}
<entry>
<title>{{ words.report_title(report) }}</title>
<id>{{ addresses.urn(report.id) }}</id>
<link href="{{ publisher.url }}{{ addresses.report_path(report) }}"/>
{% if report.link %}<link rel="via" href="{{ report.link }}"/>
{% endif %}
<updated>{{ report.appeared.isoformat(timespec="seconds") }}Z</updated>
<summary type="text">{{ words.summary(report.cards[0], report.author) }}</summary>
</entry>
{% endfor %}
</feed>
