"""For whom a decision works worse: its figures group by group."""
