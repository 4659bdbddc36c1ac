"""What the front ends ask for: run, open, save, score, monitor and write the card."""
