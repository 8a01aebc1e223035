// Replay START STEPS SAVE: takes steps from a baked world or a save, prints the answers and their nanoseconds, and saves.
using System;
using System.Diagnostics;
using System.IO;
using System.Text;
using Kbd;

using var library = new LibraryTransport();
using var output = Console.OpenStandardOutput();
byte[] Call(string method, string path, byte[] body) => library.SendAsync(method, path, body, null, default).Result;

var start = File.ReadAllBytes(args[0]);
Call("PUT", start[0] == 0x1f ? "/v1/worlds/inn/save" : "/v1/worlds/inn?seed=7", start);
var took = new Stopwatch();
foreach (var step in File.ReadLines(args[1]))
{
    took.Start();
    var answer = Call("POST", "/v1/worlds/inn/step", Encoding.UTF8.GetBytes(step));
    took.Stop();
    output.Write(answer, 0, answer.Length);
    output.WriteByte((byte)'\n');
}
Console.WriteLine(took.Elapsed.Ticks * 100);
File.WriteAllBytes(args[2], Call("GET", "/v1/worlds/inn/save", null));
