"""What the History and Insight screens show, worked out away from them."""
