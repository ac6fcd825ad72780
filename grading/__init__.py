"""Run untrusted Python and judge the values it returns. Knows neither Django nor courses."""
