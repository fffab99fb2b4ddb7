  wheelog:
    packages: << named|yaml >>
{% for key, value in settings.items() %}
    << key >>: << value|yaml >>
{% endfor %}
