<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ urn }}</id>
<title>Releases after the pins</title>
<subtitle>What changed in the published files of the locked packages{% if is_cut %}, in their {{ entries|length }} latest releases{% endif %}</subtitle>
<updated>{{ updated }}</updated>
<author><name>wheelog</name></author>
<link rel="self" href="{{ base_url }}feed.xml"/>
<link rel="alternate" type="text/html" href="{{ base_url or './' }}"/>
{% for entry in entries %}
<entry>
<id>{{ entry.id }}</id>
<title>{{ entry.title }}</title>
<updated>{{ entry.updated }}</updated>
<link rel="alternate" type="text/html" href="{{ entry.base }}{{ entry.url }}"/>
<summary type="text">{{ entry.summary }}</summary>
<content type="html" xml:base="{{ entry.base }}">{% for line in entry.content.split("\n") %}{{ line }}
{% endfor %}</content>
</entry>
{% endfor %}
</feed>
