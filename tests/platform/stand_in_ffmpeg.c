// Stands in for ffmpeg under Wine. It copies its input to the file that its last argument names, after "file:".
#include <fcntl.h>
#include <io.h>
#include <stdio.h>

int wmain(int count, wchar_t** arguments) {
  FILE* output = _wfopen(arguments[count - 1] + 5, L"wb");
  if (output == NULL) return 1;
  _setmode(_fileno(stdin), _O_BINARY);
  for (int byte; (byte = getchar()) != EOF;) fputc(byte, output);
  return fclose(output);
}
