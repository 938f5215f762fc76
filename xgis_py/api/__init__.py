"""The methods of `Map`, one file for each area. They check arguments and hand the work on."""
