"""How far each command goes, and which of the visited pages it keeps."""
