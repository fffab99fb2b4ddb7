<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<id>{{ urn }}</id>
<title>{{ package }} releases</title>
<subtitle>What changed in the published files{% if total > entries|length %} of the {{ entries|length }} latest of {{ total|thousands }} releases{% endif %}</subtitle>
<updated>{{ entries|map(attribute="updated")|max }}</updated>
<author><name>wheelog</name></author>
<link rel="self" href="{{ base_url }}feed.xml"/>
<link rel="alternate" type="text/html" href="{{ base_url or './' }}"/>
{% for entry in entries %}
<entry>
<id>{{ urn }}:{{ entry.version }}</id>
<title>{{ package }} {{ entry.version }}</title>
<updated>{{ entry.updated }}</updated>
<link rel="alternate" type="text/html" href="{{ entry.url }}"/>
<summary type="text">{{ entry.headline }}</summary>
<content type="html">{{ entry.content|forceescape }}</content>
</entry>
{% endfor %}
</feed>
