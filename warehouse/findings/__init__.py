"""What proofreading models have replied, and the rows that follow. They lie between the rules and people."""
