"""The summary of any range, judged and worded ahead, so that the browser only looks up its two ends."""
