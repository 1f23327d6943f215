"""The daily challenge: its boards, and a try."""
