"""The analysis behind `report`. Only this package imports pandas, statsmodels and matplotlib."""
