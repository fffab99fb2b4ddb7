# The settings of the lock file's site. Paths start at this file's folder.
extra:
  wheelog:
{% for key, value in settings.items() %}
    << key >>: << value|yaml >>
{% endfor %}
{% if not settings.keys()|select("in", ["show_own_code", "show_private"])|list %}
    # Only for a site that is not public:
    # show_own_code: true
    # show_private: true
{% endif %}
