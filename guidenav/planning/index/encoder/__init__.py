"""The model that turns a text into a vector, and the sketches that stand in for it."""
