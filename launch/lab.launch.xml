<!-- A session on real images. The robot speaks, and describes parts instead of handing them over. -->
<launch>
  <arg name="camera" default="" description="kinect, webcam, or a photo or video; by default bench.yaml's."/>
  <arg name="audio" default="true" description="Play the robot's speech."/>

  <include file="$(dirname)/core.launch.xml">
    <arg name="use_sim_time" value="false"/>
    <arg name="arm" value="none"/>
  </include>

  <node pkg="ros_tdbkt" exec="camera" namespace="/$(var namespace)" output="screen" on_exit="shutdown">
    <param name="config" value="$(var config)" type="str"/>
    <param name="source" value="$(var camera)" type="str"/>
  </node>
</launch>
